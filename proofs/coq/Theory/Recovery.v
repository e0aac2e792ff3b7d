(** * When OMP and basis pursuit succeed *)

From Certify Require Export Geometry.

(** Basis pursuit has a solution whenever it is feasible, so [BP] is never true for want of minimisers. *)
Theorem minimiser_exists Pi x xi : represents Pi x xi -> exists y, minimiser Pi y xi.
Proof.
  intros Hx.
  set (All := {| dimension := dimension Pi; size := size Pi; atom := atom Pi; marked := fun _ => true |}).
  assert (Hsparse : forall y, subspace_sparse All y) by now intros y k [].
  set (values t := exists w, in_polar All w /\ t = dot (dimension Pi) xi w).
  assert (Hweak : forall y, represents Pi y xi -> is_upper_bound values (l1 Pi y)).
  { intros y Hy t (w & [_ Hw] & ->). eapply Rle_trans; [apply Rle_abs|].
    eapply Rle_trans; [apply (weak_duality All y); auto|]. rewrite <- Rmult_1_l.
    apply Rmult_le_compat_r; [apply l1_nonneg|easy]. }
  destruct (completeness values) as (t & Hupper & Hleast).
  - exists (l1 Pi x). auto.
  - eexists _, _. split; [apply polar_zero|easy].
  - destruct (cheap_representation All xi t) as (y & _ & Hy & Hcost).
    + now exists x.
    + intros w Hw. apply Hupper. now exists w.
    + exists y. split; [easy|]. intros z Hz. eapply Rle_trans; [apply Hcost|auto].
Qed.

Section Recovery.
  Variable Pi : dictionary.
  Local Notation D := (dimension Pi).
  Local Notation N := (size Pi).
  Local Notation "<< u , v >>" := (dot D u v).
  Local Notation synthesis := (combination N (atom Pi)).

  (** ** OMP *)

  Definition prefers_inliers :=
    forall xi k, in_span Pi xi -> nonzero Pi xi -> outlier Pi k -> correlation Pi xi k < inlier_max Pi xi.

  Lemma OMP_intro : prefers_inliers -> OMP Pi.
  Proof.
    intros H xi chosen Hxi.
    induction 1 as [|chosen eta j _ IH [(x & Hx & Heta) _] Hnonzero Hj Hbest]; constructor; auto.
    assert (Hspan : in_span Pi eta).
    { apply span_equal with (step xi (-1) (synthesis x)).
      - intros i Hi. unfold step. rewrite <- Heta by easy. ring.
      - apply span_step, span_synthesis; [easy|]. intros k Hk. apply Hx. intros Hin.
        rewrite Forall_forall in IH. apply (not_both Pi k); auto. }
    destruct (inlier_or_outlier Pi j Hj) as [|Hout%(H eta)]; auto.
    destruct (best_inlier Pi eta Hspan Hnonzero) as (_ & k & [Hk%Hbest _] & E). lra.
  Qed.

  Lemma OMP_elim : OMP Pi -> prefers_inliers.
  Proof.
    intros H xi k Hxi Hnonzero Hk. apply Rnot_le_lt. intros Hclose.
    assert (Hfirst : forall j, outlier Pi j -> correlation Pi xi j = outlier_max Pi xi -> False).
    { intros j Hj Hbest. apply (not_both Pi j); [|easy]. apply (@Forall_inv _ _ j []), (H xi); [easy|].
      apply omp_step with xi; [constructor| |easy|apply Hj|].
      - split; [|easy]. exists (fun _ => 0). split; [easy|]. intros i _.
        unfold combination. rewrite sum_zero; intros; ring.
      - apply (le_outlier_max Pi xi) in Hk.
        intros l [Hl%(le_inlier_max Pi xi)|Hl%(le_outlier_max Pi xi)]%inlier_or_outlier; lra. }
    destruct (maximum_cases N (fun j => negb (marked Pi j)) (correlation Pi xi))
      as [E|(j & [? ?%negb_true_iff] & E)].
    - destruct (best_inlier Pi xi Hxi Hnonzero) as [Hpos _].
      apply (le_outlier_max Pi xi) in Hk. unfold outlier_max in Hk. lra.
    - now apply (Hfirst j).
  Qed.

  (** Tropp's exact recovery condition, for inliers that may be dependent. *)
  Definition ERC := forall k, outlier Pi k ->
    exists x, subspace_sparse Pi x /\ same_shadow Pi (atom Pi k) (synthesis x) /\ l1 Pi x < 1.

  Theorem OMP_iff_ERC : OMP Pi <-> ERC.
  Proof.
    split.
    - intros H%OMP_elim k Hk. apply strict_duality. intros v Hv Hnonzero.
      eapply Rle_lt_trans; [apply Rle_abs|now apply H].
    - intros H. apply OMP_intro. intros xi k Hxi Hnonzero (x & Hx & Hshadow & Hcost)%H.
      destruct (best_inlier Pi xi Hxi Hnonzero) as [Hpos _]. unfold correlation. rewrite Hshadow by easy.
      eapply Rle_lt_trans; [now apply (weak_duality Pi x)|nra].
  Qed.

  (** ** Basis pursuit *)

  Definition only_outliers (z : vector) := forall j, inlier Pi j -> z j = 0.

  Local Definition outer (x : vector) j := if marked Pi j then 0 else x j.
  Local Definition inner (x : vector) j := if marked Pi j then x j else 0.

  Lemma l1_triangle x y : l1 Pi (fun j => x j + y j) <= l1 Pi x + l1 Pi y.
  Proof. unfold l1. rewrite sum_plus. apply sum_le. intros. apply Rabs_triang. Qed.

  Lemma l1_zero x j : l1 Pi x <= 0 -> (j < N)%nat -> x j = 0.
  Proof.
    intros H Hj. pose proof (term_le_sum N _ j Hj (fun j => Rabs_pos (x j))) as Hterm.
    unfold l1 in H. cbn in Hterm. revert H Hterm. generalize (sum N (fun j => Rabs (x j))). intros. split_Rabs; lra.
  Qed.

  (** Theorem 6: whatever the outliers represent in the span, the inliers represent more cheaply. *)
  Theorem BP_iff : BP Pi <->
    forall xi z, in_span Pi xi -> only_outliers z -> represents Pi z xi -> 0 < l1 Pi z ->
      exists x, subspace_sparse Pi x /\ represents Pi x xi /\ l1 Pi x < l1 Pi z.
  Proof.
    split.
    - intros H xi z Hxi Hz Hrep Hpos. destruct (minimiser_exists Pi z xi Hrep) as (x & Hx).
      exists x. split; [now apply (H xi)|split; [apply Hx|]]. apply Rnot_le_lt. intros Hcheap.
      assert (Hsparse : subspace_sparse Pi z).
      { apply (H xi); [easy|]. split; [easy|]. intros y Hy%Hx. lra. }
      unfold l1 in Hpos. rewrite sum_zero in Hpos; [lra|].
      intros j [->%Hz| ->%Hsparse]%inlier_or_outlier; apply Rabs_R0.
    - intros H xi x Hxi [Hx Hleast] k [Hk Hout].
      enough (E : outer x k = 0) by (unfold outer in E; now rewrite Hout in E).
      apply l1_zero; [|easy]. apply Rnot_lt_le. intros Hpos.
      assert (Hcost : l1 Pi x = l1 Pi (inner x) + l1 Pi (outer x)).
      { unfold l1, inner, outer. termwise. destruct (marked Pi i); rewrite Rabs_R0; ring. }
      assert (Hsplit : forall i, (i < D)%nat -> xi i = synthesis (inner x) i + synthesis (outer x) i).
      { intros i ->%Hx. unfold combination, inner, outer.
        gather. apply sum_ext. intros j _. destruct (marked Pi j); ring. }
      (* Replace the outliers' part of x by something cheaper. *)
      destruct (H (synthesis (outer x)) (outer x)) as (y & _ & Hy & Hcheaper); try easy.
      + apply span_equal with (step xi (-1) (synthesis (inner x))).
        * intros i Hi. unfold step. rewrite Hsplit by easy. ring.
        * apply span_step, span_synthesis; [easy|]. intros j [_ Hj]. unfold inner. now rewrite Hj.
      + intros j [_ Hj]. unfold outer. now rewrite Hj.
      + pose proof (l1_triangle (inner x) y). enough (l1 Pi x <= l1 Pi (fun j => inner x j + y j)) by lra.
        apply Hleast. intros i Hi. rewrite Hsplit, Hy by easy. unfold combination. termwise.
  Qed.

  (** The same in the dual, which is the form that is checked. *)
  Corollary BP_intro :
    (forall xi z, in_span Pi xi -> only_outliers z -> represents Pi z xi ->
       exists theta, theta < 1 /\ forall w, in_polar Pi w -> <<xi, w>> <= theta * l1 Pi z) -> BP Pi.
  Proof.
    intros H. apply BP_iff. intros xi z Hxi Hz Hrep Hpos. destruct (H xi z) as (theta & Htheta & Hbound); auto.
    destruct (cheap_representation Pi xi _ Hxi Hbound) as (x & ? & ? & ?). exists x. repeat split; auto. nra.
  Qed.

  Corollary BP_elim xi z w : BP Pi -> in_span Pi xi -> only_outliers z -> represents Pi z xi -> 0 < l1 Pi z ->
    inlier_max Pi w <= 1 -> <<xi, w>> < l1 Pi z.
  Proof.
    intros H Hxi Hz Hrep Hpos Hw. destruct (proj1 BP_iff H xi z) as (x & Hx & Hrepx & Hcost); auto.
    generalize (Rle_abs <<xi, w>>) (weak_duality Pi x xi w Hx Hrepx) (l1_nonneg Pi x). nra.
  Qed.

  Lemma outlier_holder z xi w m : only_outliers z -> represents Pi z xi ->
    (forall k, outlier Pi k -> correlation Pi w k <= m) -> Rabs <<xi, w>> <= m * l1 Pi z.
  Proof. intros Hz Hrep H. apply holder; [easy|]. intros j [Hj|Hj]%inlier_or_outlier; auto. Qed.

  (** OMP's success implies that of basis pursuit, which the paper's Figure 2 does not show. *)
  Theorem OMP_BP : OMP Pi -> BP Pi.
  Proof.
    intros H%OMP_iff_ERC.
    destruct (choice_below (fun _ => 0) (fun k x => outlier Pi k ->
      subspace_sparse Pi x /\ same_shadow Pi (atom Pi k) (synthesis x) /\ l1 Pi x < 1) N) as [X HX].
    { intros k [Hk|(x & Hx)%H]%inlier_or_outlier; [|eauto]. exists (fun _ => 0). intros []%not_both. easy. }
    apply BP_intro. intros xi z _ Hz Hrep. set (outs j := negb (marked Pi j)).
    exists (maximum N outs (fun k => l1 Pi (X k))). split.
    - apply maximum_lt; [lra|]. intros k [Hk Hout%negb_true_iff]. now apply HX.
    - intros w [Hw Hmax]. eapply Rle_trans; [apply Rle_abs|]. apply outlier_holder; auto. intros k Hk.
      destruct (HX k (proj1 Hk) Hk) as (Hx & Hshadow & _). unfold correlation. rewrite Hshadow by easy.
      eapply Rle_trans; [now apply (weak_duality Pi (X k))|].
      apply Rle_trans with (l1 Pi (X k)); [pose proof (l1_nonneg Pi (X k)); nra|].
      apply (le_maximum N outs (fun k => l1 Pi (X k))); [apply Hk|]. apply negb_true_iff, Hk.
  Qed.
End Recovery.
