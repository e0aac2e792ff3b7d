(** * The geometry of the inliers

    Their span, duality between their hull and its polar, the inradius, and the dual points. *)

From Certify Require Export Linear.

Section Geometry.
  Variable Pi : dictionary.
  Local Notation D := (dimension Pi).
  Local Notation N := (size Pi).
  Local Notation "<< u , v >>" := (dot D u v).
  Local Notation synthesis := (combination N (atom Pi)).

  (** ** The span *)

  Lemma inlier_or_outlier j : (j < N)%nat -> inlier Pi j \/ outlier Pi j.
  Proof. unfold inlier, outlier. destruct (marked Pi j); auto. Qed.

  Lemma not_both j : inlier Pi j -> outlier Pi j -> False.
  Proof. intros [] []. congruence. Qed.

  Lemma span_equal u v : equal D u v -> in_span Pi v -> in_span Pi u.
  Proof. intros E (x & Hx & Hv). exists x. split; [easy|]. intros i Hi. now rewrite E, Hv. Qed.

  Lemma span_synthesis x : subspace_sparse Pi x -> in_span Pi (synthesis x).
  Proof. now exists x. Qed.

  Lemma span_zero : in_span Pi (fun _ => 0).
  Proof. exists (fun _ => 0). split; [easy|]. intros i _. symmetry. apply sum_zero. intros. ring. Qed.

  Lemma span_step v t e : in_span Pi v -> in_span Pi e -> in_span Pi (step v t e).
  Proof.
    intros (x & Hx & Hv) (y & Hy & He). exists (step x t y). unfold step. split.
    - intros k Hk. rewrite Hx, Hy by easy. ring.
    - intros i Hi. rewrite Hv, He by easy. unfold combination. termwise.
  Qed.

  Lemma span_scale t v : in_span Pi v -> in_span Pi (scale t v).
  Proof.
    intros Hv. apply span_equal with (step (fun _ => 0) t v); [|auto using span_step, span_zero].
    intros i _. unfold scale, step. ring.
  Qed.

  Lemma span_inlier j : inlier Pi j -> in_span Pi (atom Pi j).
  Proof.
    intros Hj. exists (delta j). split.
    - intros k Hk. unfold delta. destruct (Nat.eqb_spec k j) as [->|]; [now destruct (not_both j)|easy].
    - intros i _. unfold combination. now rewrite sum_delta by apply Hj.
  Qed.

  Lemma dot_represents x xi v :
    represents Pi x xi -> <<xi, v>> = sum N (fun j => x j * <<atom Pi j, v>>).
  Proof.
    intros H. rewrite dot_comm, (dot_equal _ _ _ _ H), dot_combination. apply sum_ext. intros. now rewrite dot_comm.
  Qed.

  (** [u] and [v] have the same projection onto the span. *)
  Definition same_shadow u v := forall w, in_span Pi w -> <<u, w>> = <<v, w>>.

  Lemma same_shadow_intro u v : (forall j, inlier Pi j -> <<atom Pi j, u>> = <<atom Pi j, v>>) -> same_shadow u v.
  Proof.
    intros H w (x & Hx & Hw). rewrite !(dot_comm _ _ w), !(dot_represents _ _ _ Hw). apply sum_ext.
    intros j [Hj|Hj]%inlier_or_outlier; [now rewrite H|rewrite Hx by easy; ring].
  Qed.

  Lemma same_shadow_equal u v : in_span Pi u -> in_span Pi v -> same_shadow u v -> equal D u v.
  Proof.
    intros Hu Hv H i Hi. enough (E : step u (-1) v i = 0) by (unfold step in E; lra).
    apply (dot_definite D); [|easy]. rewrite dot_step_l, H by now apply span_step. lra.
  Qed.

  Lemma nonzero_of_dot u v : <<u, v>> <> 0 -> nonzero Pi v.
  Proof. intros H. destruct (norm_cases D v) as [|[_ Hv]]; [easy|]. now rewrite dot_zero in H. Qed.

  (** ** The largest correlations *)

  Lemma correlation_scale t v j : correlation Pi (scale t v) j = Rabs t * correlation Pi v j.
  Proof. unfold correlation. now rewrite dot_scale_r, Rabs_mult. Qed.

  Lemma le_inlier_max v j : inlier Pi j -> correlation Pi v j <= inlier_max Pi v.
  Proof. intros []. now apply le_maximum. Qed.

  Lemma le_outlier_max v k : outlier Pi k -> correlation Pi v k <= outlier_max Pi v.
  Proof. intros [? Hk]. apply le_maximum; [easy|]. now rewrite Hk. Qed.

  Lemma outlier_max_le v m :
    0 <= m -> (forall k, outlier Pi k -> correlation Pi v k <= m) -> outlier_max Pi v <= m.
  Proof. intros Hm H. apply maximum_le; [easy|]. intros k [? ?%negb_true_iff]. now apply H. Qed.

  Lemma best_inlier v : in_span Pi v -> nonzero Pi v ->
    0 < inlier_max Pi v /\ exists j, inlier Pi j /\ inlier_max Pi v = correlation Pi v j.
  Proof.
    intros Hv Hnonzero. assert (Hpos : 0 < inlier_max Pi v).
    { apply Rnot_le_lt. intros Hzero. assert (E : <<v, v>> = <<scale 0 v, v>>).
      { apply same_shadow_intro; [|easy]. intros j Hj%(le_inlier_max v).
        rewrite dot_scale_r. unfold correlation in Hj. split_Rabs; lra. }
      rewrite dot_scale_l, <- norm_square in E. red in Hnonzero. nra. }
    split; [easy|]. destruct (maximum_cases N (marked Pi) (correlation Pi v)); [|easy].
    unfold inlier_max in Hpos. lra.
  Qed.

  Lemma l1_nonneg x : 0 <= l1 Pi x.
  Proof. apply sum_nonneg. intros. apply Rabs_pos. Qed.

  Lemma holder x xi v m : represents Pi x xi ->
    (forall j, (j < N)%nat -> x j = 0 \/ correlation Pi v j <= m) -> Rabs <<xi, v>> <= m * l1 Pi x.
  Proof.
    intros Hx H. rewrite (dot_represents _ _ _ Hx). eapply Rle_trans; [apply sum_abs|].
    unfold l1. rewrite sum_scale. apply sum_le. intros j [->|Hj]%H; rewrite Rabs_mult.
    - rewrite Rabs_R0. lra.
    - rewrite Rmult_comm. apply Rmult_le_compat_r; [apply Rabs_pos|easy].
  Qed.

  Lemma weak_duality x xi v :
    subspace_sparse Pi x -> represents Pi x xi -> Rabs <<xi, v>> <= inlier_max Pi v * l1 Pi x.
  Proof.
    intros Hx Hxi. apply holder; [easy|]. intros j [Hj|Hj]%inlier_or_outlier; auto using le_inlier_max.
  Qed.

  (** ** The polar *)

  Lemma polar_intro v : in_span Pi v -> (forall j, inlier Pi j -> correlation Pi v j <= 1) -> in_polar Pi v.
  Proof. intros Hv H. split; [easy|]. apply maximum_le; [lra|easy]. Qed.

  Lemma polar_elim v j : in_polar Pi v -> inlier Pi j -> correlation Pi v j <= 1.
  Proof. intros [_ Hv] Hj%(le_inlier_max v). lra. Qed.

  Lemma polar_zero : in_polar Pi (fun _ => 0).
  Proof.
    apply polar_intro; [apply span_zero|]. intros. unfold correlation. rewrite dot_zero, Rabs_R0; easy || lra.
  Qed.

  Lemma polar_opposite v : in_polar Pi v -> in_polar Pi (scale (-1) v).
  Proof.
    intros Hv. apply polar_intro; [apply span_scale, Hv|]. intros j Hj%(polar_elim v j Hv).
    rewrite correlation_scale. split_Rabs; lra.
  Qed.

  Lemma polar_rescale v m : in_span Pi v -> 0 < m -> inlier_max Pi v <= m -> in_polar Pi (scale (/ m) v).
  Proof.
    intros Hv Hm Hmax. apply polar_intro; [now apply span_scale|]. intros j Hj%(le_inlier_max v).
    rewrite correlation_scale, Rabs_inv, Rabs_pos_eq, Rmult_comm by lra. apply div_le_iff; lra.
  Qed.

  (** A bound on the polar is a bound on the whole span, by homogeneity. *)
  Lemma bound_on_span c t v : (forall w, in_polar Pi w -> <<c, w>> <= t) ->
    in_span Pi v -> <<c, v>> <= t * inlier_max Pi v.
  Proof.
    intros H Hv. destruct (norm_cases D v) as [Hnonzero|[_ Hzero]].
    - destruct (best_inlier v Hv Hnonzero) as [Hpos _]. apply div_le_iff; [easy|].
      unfold Rdiv. rewrite Rmult_comm, <- dot_scale_r. apply H, polar_rescale; easy || lra.
    - specialize (H _ polar_zero). rewrite dot_zero in * by easy. apply Rmult_le_pos; [easy|apply maximum_nonneg].
  Qed.

  (** ** Duality.  To apply Farkas's lemma, a point of the span is given by its coefficients [y]. *)

  Local Definition masked (y : vector) j := if marked Pi j then y j else 0.
  Local Definition pullback (u : vector) j := if marked Pi j then <<u, atom Pi j>> else 0.

  Local Lemma dot_pullback u y : dot N (pullback u) y = <<u, synthesis (masked y)>>.
  Proof.
    rewrite dot_combination. apply sum_ext. intros j _. unfold masked, pullback. destruct (marked Pi j); ring.
  Qed.

  (** Farkas's lemma for pairs of a point [v] of the span and a real [m]. *)
  Lemma farkas_on_span b b0 c c0 :
    (forall v m, in_span Pi v ->
       (forall j, inlier Pi j -> correlation Pi v j <= <<b, v>> + b0 * m) -> 0 <= <<c, v>> + c0 * m) ->
    exists p q : vector, (forall j, 0 <= p j /\ 0 <= q j) /\ subspace_sparse Pi p /\ subspace_sparse Pi q /\
      forall v m, in_span Pi v -> <<c, v>> + c0 * m + <<synthesis (fun j => p j - q j), v>> =
        (<<b, v>> + b0 * m) * sum N (fun j => p j + q j).
  Proof.
    intros H. set (pair (u : vector) (u0 : R) j := if j =? N then u0 else u j).
    assert (Hfirst : forall u u0 y, dot N (pair u u0) y = dot N u y).
    { intros. apply sum_ext. intros j Hj. unfold pair. destruct (Nat.eqb_spec j N); [lia|easy]. }
    assert (Hlast : forall u u0, pair u u0 N = u0) by (intros; unfold pair; now rewrite Nat.eqb_refl).
    assert (Hpair : forall u u0 y, dot (S N) (pair u u0) y = dot N u y + u0 * y N).
    { intros. rewrite <- (Hfirst u u0). rewrite <- (Hlast u u0) at 3. easy. }
    destruct (farkas_abs (S N) N (marked Pi) (fun j => pair (pullback (atom Pi j)) 0)
                (pair (pullback b) b0) (pair (pullback c) c0)) as (p & q & Hpq & Hsparse & E).
    - intros y Hy. rewrite Hpair, dot_pullback. apply H.
      + apply span_synthesis. intros k [_ Hk]. unfold masked. now rewrite Hk.
      + intros j Hj%Hy. now rewrite !Hpair, !dot_pullback, Rmult_0_l, Rplus_0_r in Hj.
    - exists p, q. split; [easy|]. do 2 (split; [intros k []; now apply Hsparse|]).
      intros v m (y & Hy & Hv).
      assert (Hat : forall u u0, dot (S N) (pair (pullback u) u0) (pair y m) = <<u, v>> + u0 * m).
      { intros. rewrite Hpair, Hlast, dot_comm, Hfirst, (dot_equal _ _ _ _ Hv), dot_combination. f_equal.
        apply sum_ext. intros j Hj. unfold pullback.
        destruct (marked Pi j) eqn:?; [easy|]. rewrite Hy by easy. ring. }
      rewrite <- !Hat, <- E, (dot_represents (fun j => p j - q j)) by easy. f_equal. termwise. rewrite Hat. ring.
  Qed.

  Lemma l1_difference (p q : vector) :
    (forall j, 0 <= p j /\ 0 <= q j) -> l1 Pi (fun j => p j - q j) <= sum N (fun j => p j + q j).
  Proof. intros H. apply sum_le. intros j _. specialize (H j). split_Rabs; lra. Qed.

  Lemma sparse_difference p q :
    subspace_sparse Pi p -> subspace_sparse Pi q -> subspace_sparse Pi (fun j => p j - q j).
  Proof. intros Hp Hq k Hk. rewrite Hp, Hq by easy. ring. Qed.

  Theorem strong_duality xi t j : inlier Pi j -> in_span Pi xi -> (forall w, in_polar Pi w -> <<xi, w>> <= t) ->
    exists p q : vector, (forall j, 0 <= p j /\ 0 <= q j) /\ subspace_sparse Pi p /\ subspace_sparse Pi q /\
      sum N (fun j => p j + q j) = t /\ represents Pi (fun j => p j - q j) xi.
  Proof.
    intros Hj Hxi H. assert (Ht : 0 <= t) by (rewrite <- (dot_zero D xi (fun _ => 0)); auto using polar_zero; easy).
    destruct (farkas_on_span (scale 0 xi) 1 (scale (-1) xi) t) as (p & q & Hpq & Hp & Hq & E).
    - intros v m Hv Hm. assert (Hmax : inlier_max Pi v <= m).
      { replace m with (<<scale 0 xi, v>> + 1 * m) by (rewrite dot_scale_l; ring).
        apply maximum_le; [|easy]. eapply Rle_trans, Hm, Hj. apply Rabs_pos. }
      pose proof (bound_on_span xi t v H Hv). rewrite dot_scale_l. nra.
    - exists p, q. do 3 (split; [easy|]). split.
      + specialize (E _ 1 span_zero). rewrite !dot_zero in E by easy. lra.
      + apply same_shadow_equal; auto using span_synthesis, sparse_difference.
        intros w Hw. specialize (E w 0 Hw). rewrite !dot_scale_l in E. lra.
  Qed.

  Corollary cheap_representation xi t : in_span Pi xi -> (forall w, in_polar Pi w -> <<xi, w>> <= t) ->
    exists x, subspace_sparse Pi x /\ represents Pi x xi /\ l1 Pi x <= t.
  Proof.
    intros Hxi H. destruct (norm_cases D xi) as [Hnonzero|[_ Hzero]].
    - destruct (best_inlier xi Hxi Hnonzero) as (_ & j & Hj & _).
      destruct (strong_duality xi t j Hj Hxi H) as (p & q & Hpq & Hp & Hq & <- & Hrep).
      exists (fun j => p j - q j). auto using sparse_difference, l1_difference.
    - exists (fun _ => 0). split; [easy|split].
      + intros i Hi. rewrite Hzero by easy. symmetry. apply sum_zero. intros. ring.
      + specialize (H _ polar_zero). rewrite dot_zero in H by easy. unfold l1. rewrite sum_zero; auto using Rabs_R0.
  Qed.

  (** The strict form, which needs no compactness. *)
  Theorem strict_duality c : (forall v, in_span Pi v -> nonzero Pi v -> <<c, v>> < inlier_max Pi v) ->
    exists x, subspace_sparse Pi x /\ same_shadow c (synthesis x) /\ l1 Pi x < 1.
  Proof.
    intros H. destruct (farkas_on_span c 0 (scale (-1) c) 0) as (p & q & Hpq & Hp & Hq & E).
    - intros v m Hv Hm. rewrite dot_scale_l. apply Rnot_lt_le. intros Hpos.
      assert (Hnonzero : nonzero Pi v) by (apply (nonzero_of_dot c); lra).
      destruct (best_inlier v Hv Hnonzero) as (_ & j & Hj%Hm & Hbest). specialize (H v Hv Hnonzero). lra.
    - pose proof (l1_difference p q Hpq) as Hl1. set (x := fun j => p j - q j) in *.
      set (total := sum N (fun j => p j + q j)) in *. pose proof (l1_nonneg x).
      exists (scale (/ (1 + total)) x). split; [|split].
      + intros k Hk. unfold scale, x. rewrite Hp, Hq by easy. ring.
      + intros w Hw. specialize (E w 0 Hw). rewrite dot_scale_l in E.
        transitivity (/ (1 + total) * <<synthesis x, w>>).
        * apply Rmult_eq_reg_l with (1 + total); [field_simplify|]; lra.
        * rewrite (dot_represents x), (dot_represents (scale (/ (1 + total)) x) (synthesis _)) by easy.
          unfold scale. termwise.
      + apply Rle_lt_trans with (l1 Pi x / (1 + total)); [right|apply div_lt_iff; lra].
        unfold l1, Rdiv, scale. rewrite Rmult_comm. termwise. now rewrite Rabs_mult, Rabs_inv, Rabs_pos_eq by lra.
  Qed.

  (** ** The inradius *)

  (** The polar lies in the ball of radius 1 / r. *)
  Definition covers (r : R) := forall w, in_span Pi w -> r * norm D w <= inlier_max Pi w.

  Lemma covers_intro r : (forall w, in_polar Pi w -> r * norm D w <= 1) -> covers r.
  Proof.
    intros H w Hw. destruct (norm_cases D w) as [Hnonzero|[-> _]]; [|rewrite Rmult_0_r; apply maximum_nonneg].
    destruct (best_inlier w Hw Hnonzero) as [Hpos _]. specialize (H _ (polar_rescale w _ Hw Hpos (Rle_refl _))).
    rewrite norm_scale, Rabs_inv, Rabs_pos_eq in H by lra. rewrite <- (Rmult_1_l (inlier_max Pi w)).
    apply div_le_iff; [easy|lra].
  Qed.

  Lemma hull_bound v w : in_hull Pi v -> Rabs <<v, w>> <= inlier_max Pi w.
  Proof.
    intros (p & q & Hpq%l1_difference & Hp & Hq & Hsum & Hv).
    eapply Rle_trans; [apply weak_duality, Hv; now apply sparse_difference|].
    rewrite <- Rmult_1_r. apply Rmult_le_compat_l; [apply maximum_nonneg|lra].
  Qed.

  (** Theorem 1 of the paper, for K. *)
  Theorem ball_fits_iff j r : inlier Pi j -> ball_fits Pi r <-> covers r.
  Proof.
    intros Hj. split.
    - intros (centre & Hcentre & Hball) w Hw. pose proof (maximum_nonneg N (marked Pi) (correlation Pi w)).
      destruct (norm_cases D w) as [Hnonzero|[-> _]]; [|now rewrite Rmult_0_r].
      destruct (Rle_lt_dec r 0); [unfold inlier_max; nra|].
      (* Both ends of the ball's diameter along w lie in the hull. *)
      assert (Hend : forall s, Rabs s = r -> Rabs (<<centre, w>> + s * norm D w) <= inlier_max Pi w).
      { intros s Hs. replace (s * norm D w) with (s / norm D w * <<w, w>>) by (rewrite <- norm_square; field; lra).
        rewrite <- dot_step_l. apply hull_bound, Hball; [now apply span_step|].
        rewrite (norm_equal _ _ (scale (s / norm D w) w)) by (intros i _; unfold step, scale; ring).
        rewrite norm_scale, Rabs_div_pos, Hs by easy. right. field. lra. }
      generalize (Hend r ltac:(split_Rabs; lra)) (Hend (- r) ltac:(split_Rabs; lra)). rewrite !Rabs_le_iff. lra.
    - intros H. exists (fun _ => 0). split; [apply span_zero|]. intros v Hv Hnorm.
      rewrite (norm_equal _ _ v) in Hnorm by (intros i _; ring).
      apply (strong_duality v 1 j Hj Hv). intros w [Hw%H Hmax].
      generalize (Rle_abs <<v, w>>) (cauchy_schwarz D v w) (norm_nonneg D w). nra.
  Qed.

  Lemma inradius_covers v r : in_span Pi v -> nonzero Pi v ->
    is_inradius Pi r <-> covers r /\ forall t, covers t -> t <= r.
  Proof.
    intros Hv Hnonzero. destruct (best_inlier v Hv Hnonzero) as (_ & j & Hj & _).
    split; intros [Hr Hmax]; (split; [|intros t Ht; apply Hmax]); now apply (ball_fits_iff j).
  Qed.

  Theorem inradius_exists v : in_span Pi v -> nonzero Pi v -> exists r, is_inradius Pi r.
  Proof.
    intros Hv Hnonzero.
    assert (Hbound : forall w, in_span Pi w -> nonzero Pi w -> is_upper_bound covers (inlier_max Pi w / norm D w)).
    { intros w Hw Hpos t Ht. apply le_div_iff; auto. }
    destruct (completeness covers) as (r & Hupper & Hleast).
    - eexists. now apply (Hbound v).
    - exists 0. intros w _. rewrite Rmult_0_l. apply maximum_nonneg.
    - exists r. apply (inradius_covers v); auto. split; [|easy]. intros w Hw.
      destruct (norm_cases D w) as [Hpos|[-> _]]; [|rewrite Rmult_0_r; apply maximum_nonneg].
      apply le_div_iff; auto.
  Qed.

  Theorem inradius_unique r r' : is_inradius Pi r -> is_inradius Pi r' -> r = r'.
  Proof. intros [Hr Hmax] [Hr' Hmax']. apply Rle_antisym; auto. Qed.

  (** ** Dual points *)

  (** Moving from [v] along [e] keeps every tight inlier tight. *)
  Definition tangent v e := in_span Pi e /\ forall j, inlier Pi j -> correlation Pi v j = 1 -> <<atom Pi j, e>> = 0.

  Lemma tangent_scale v t e : tangent v e -> tangent v (scale t e).
  Proof. intros [He H]. split; [now apply span_scale|]. intros. rewrite dot_scale_r, H by easy. ring. Qed.

  (** The reciprocal of the time at which a + t b leaves [-1, 1]. *)
  Local Definition speed a b := Rmax (b / (1 - a)) (- b / (1 + a)).

  Local Lemma speed_spec a b m : Rabs a <= 1 -> (Rabs a = 1 -> b = 0) ->
    (speed a b <= m -> 0 <= m -> Rabs (m * a + b) <= m) /\
    (speed a b = m -> 0 < m -> Rabs a < 1 /\ Rabs (m * a + b) = m).
  Proof.
    intros [Ha|Ha] Hb; unfold speed.
    - assert (Hopen : 0 < 1 - a /\ 0 < 1 + a) by (clear Hb; split_Rabs; lra). clear Hb.
      assert (E1 : b = b / (1 - a) * (1 - a)) by (field; lra).
      assert (E2 : - b = - b / (1 + a) * (1 + a)) by (field; lra).
      revert E1 E2. generalize (b / (1 - a)) (- b / (1 + a)). intros up down E1 E2.
      assert (Hle : Rmax up down <= m -> - m <= m * a + b <= m).
      { generalize (Rmax_l up down) (Rmax_r up down). split; nra. }
      split; [intros; now apply Rabs_le_iff, Hle|]. intros Hm Hpos. split; [easy|].
      revert Hm. apply Rmax_case; intros ->; clear Ha Hle; split_Rabs; lra.
    - rewrite (Hb Ha), Ropp_0, Rplus_0_r, Rabs_mult, Ha. unfold Rdiv. rewrite !Rmult_0_l, Rmax_left by lra.
      split; intros; [rewrite Rabs_pos_eq|]; lra.
  Qed.

  (** The polar is bounded, so along a tangent some new inlier becomes tight. *)
  Lemma slide v e : in_polar Pi v -> tangent v e -> nonzero Pi e ->
    exists t j, 0 < t /\ in_polar Pi (step v t e) /\
      inlier Pi j /\ correlation Pi v j < 1 /\ correlation Pi (step v t e) j = 1.
  Proof.
    intros Hv [He Htight] Hnonzero. set (rate j := speed <<atom Pi j, v>> <<atom Pi j, e>>).
    pose proof (fun j m Hj => speed_spec _ _ m (polar_elim v j Hv Hj) (Htight j Hj)) as Hspeed.
    pose proof (maximum_cases N (marked Pi) rate) as Hcases. pose proof (maximum_nonneg N (marked Pi) rate) as Hm.
    assert (Hle : forall j, inlier Pi j -> rate j <= maximum N (marked Pi) rate)
      by (intros j []; now apply le_maximum).
    set (m := maximum N (marked Pi) rate) in *.
    assert (Hpos : 0 < m).
    { destruct Hm as [|Hzero]; [easy|]. destruct (best_inlier e He Hnonzero) as (Hmax & j & Hj & Hbest).
      destruct (Hspeed j m Hj) as [Hstill _]. specialize (Hstill (Hle j Hj)).
      rewrite <- Hzero, Rmult_0_l, Rplus_0_l in Hstill. unfold correlation in Hbest. lra. }
    assert (Hend : forall j, correlation Pi (step v (/ m) e) j =
      Rabs (m * <<atom Pi j, v>> + <<atom Pi j, e>>) / m).
    { intros. unfold correlation. rewrite dot_step_r, <- Rabs_div_pos by easy. f_equal. field. lra. }
    destruct Hcases as [|(j & Hj & Hrate)]; [lra|]. exists (/ m), j. split; [now apply Rinv_0_lt_compat|split].
    - apply polar_intro; [apply span_step; [apply Hv|easy]|]. intros k Hk.
      rewrite Hend. apply div_le_iff; [easy|]. rewrite Rmult_1_l. apply Hspeed; auto. now apply Hle.
    - destruct (Hspeed j m Hj) as [_ [Hslack Hhit]]; auto. rewrite Hend, Hhit. repeat split; try apply Hj; auto.
      field. lra.
  Qed.

  (** The dual points are the basic feasible solutions, as in the proof of Theorem 2. *)
  Theorem dual_point_iff v : dual_point Pi v <-> in_polar Pi v /\ forall e, tangent v e -> ~ nonzero Pi e.
  Proof.
    split; intros [Hv H]; (split; [easy|]).
    - intros e He Hnonzero. destruct (slide v e Hv He Hnonzero) as (t & _ & Ht & Hforth & _).
      destruct (slide v (scale (-1) e) Hv (tangent_scale _ _ _ He)) as (u & _ & Hu & Hback & _).
      { red in Hnonzero |- *. rewrite norm_scale. split_Rabs; lra. }
      assert (E : equal D (step v t e) (step v u (scale (-1) e))).
      { apply (H (t / (t + u))); auto; [split; [apply lt_div_iff|apply div_lt_iff]; lra|].
        intros i _. unfold step, scale. field. lra. }
      apply (dot_equal _ e) in E. autorewrite with dot in E. rewrite <- norm_square in E.
      pose proof (Rmult_lt_0_compat _ _ Hnonzero Hnonzero). nra.
    - intros lambda eta1 eta2 Hlambda H1 H2 E.
      destruct (norm_cases D (step eta1 (-1) eta2)) as [Hnonzero|[_ Hzero]].
      + apply H in Hnonzero; [easy|]. split; [apply span_step; [apply H1|apply H2]|]. intros j Hj.
        generalize (polar_elim _ j H1 Hj) (polar_elim _ j H2 Hj). unfold correlation.
        rewrite (dot_equal _ _ v (step (scale (1 - lambda) eta1) lambda eta2) E), !Rabs_le_iff.
        autorewrite with dot.
        generalize <<atom Pi j, eta1>> <<atom Pi j, eta2>>. clear - Hlambda. intros a b Ha Hb Hone.
        assert (Hends : (a = 1 /\ b = 1) \/ (a = -1 /\ b = -1)) by (split_Rabs; [right|left]; split; nra). lra.
      + intros i Hi%Hzero. unfold step in Hi. lra.
  Qed.

  (** A linear function is largest at a dual point: slide uphill until no inlier is left to become tight. *)
  Theorem dual_points_dominate c t :
    (forall w, dual_point Pi w -> <<c, w>> <= t) -> forall v, in_polar Pi v -> <<c, v>> <= t.
  Proof.
    intros H.
    enough (Hwalk : forall n slack v, (length slack < n)%nat -> in_polar Pi v ->
              (forall j, inlier Pi j -> ~ In j slack -> correlation Pi v j = 1) -> <<c, v>> <= t).
    { intros v Hv. eapply (Hwalk _ (seq 0 N)); auto. intros j [Hj _] []. apply in_seq. lia. }
    induction n as [|n IH]; intros slack v Hn Hv Htight; [lia|]. apply Rnot_lt_le. intros Hhigh.
    assert (Huphill : forall e, tangent v e -> nonzero Pi e -> <<c, e>> < 0).
    { intros e He Hnonzero. destruct (slide v e Hv He Hnonzero) as (u & j & Hu & Hpolar & Hj & Hslack & Hhit).
      enough (Hlow : <<c, step v u e>> <= t) by (rewrite dot_step_r in Hlow; nra).
      apply (IH (remove Nat.eq_dec j slack)); auto.
      - destruct (in_dec Nat.eq_dec j slack) as [Hin|Hout%Htight]; [|lra|easy].
        apply (remove_length_lt Nat.eq_dec) in Hin. lia.
      - intros k Hk Hout. destruct (Nat.eq_dec k j) as [->|]; [easy|].
        assert (Hone : correlation Pi v k = 1) by auto using in_in_remove.
        unfold correlation. now rewrite dot_step_r, (proj2 He k), Rmult_0_r, Rplus_0_r. }
    apply (Rlt_not_le _ _ Hhigh), H, dual_point_iff. split; [easy|]. intros e He Hnonzero.
    generalize (Huphill e He Hnonzero) (Huphill _ (tangent_scale v (-1) e He)).
    unfold nonzero in *. rewrite norm_scale, dot_scale_r. split_Rabs; lra.
  Qed.
End Geometry.
